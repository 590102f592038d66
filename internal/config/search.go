package config

type searchFile struct{}

type searchPart struct{}
