package models

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// memory is the machine's, or its container's share.
func memory() int64 {
	var info syscall.Sysinfo_t
	_ = syscall.Sysinfo(&info) // a failure leaves 0, for unknown
	total := int64(info.Totalram) * int64(info.Unit)
	data, _ := os.ReadFile("/sys/fs/cgroup/memory.max")
	if limit, err := strconv.ParseInt(strings.TrimSpace(string(data)), 10, 64); err == nil {
		return min(total, limit)
	}
	return total
}

func hasGPU() bool {
	if exists("/dev/nvidiactl", "/usr/lib/wsl/lib/libcuda.so") {
		return true
	}
	// AMD's driver also runs the graphics built into a CPU, which have little memory.
	cards, _ := filepath.Glob("/sys/class/drm/card?/device/mem_info_vram_total")
	return slices.ContainsFunc(cards, func(path string) bool {
		data, _ := os.ReadFile(path)
		size, _ := strconv.ParseInt(strings.TrimSpace(string(data)), 10, 64)
		return size > 5<<30
	})
}

func hasVulkan() bool {
	return exists("/usr/lib*/libvulkan.so.1", "/usr/lib/*-linux-gnu/libvulkan.so.1")
}

func exists(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := filepath.Glob(pattern)
		return len(matches) > 0
	})
}
