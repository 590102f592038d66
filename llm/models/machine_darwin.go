package models

import (
	"runtime"

	"golang.org/x/sys/unix"
)

func memory() int64 {
	size, _ := unix.SysctlUint64("hw.memsize") // a failure gives 0, for unknown
	return int64(size)
}

func hasGPU() bool { return runtime.GOARCH == "arm64" }

func hasVulkan() bool { return false }
