package config

type fetchFile struct{}

type fetchPart struct{}
