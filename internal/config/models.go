package config

type modelsFile struct{}

type modelsPart struct{}
