package config

type serverFile struct{}
