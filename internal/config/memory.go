package config

type memoryFile struct{}

type memoryPart struct{}
