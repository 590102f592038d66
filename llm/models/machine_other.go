//go:build !linux && !darwin && !windows

package models

func memory() int64 { return 0 }

func hasGPU() bool { return false }

func hasVulkan() bool { return false }
