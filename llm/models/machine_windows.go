package models

import (
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

func memory() int64 {
	var kilobytes uint64 // a failure leaves 0, for unknown
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("GetPhysicallyInstalledSystemMemory").Call(uintptr(unsafe.Pointer(&kilobytes)))
	return int64(kilobytes) << 10
}

func hasGPU() bool {
	return hasLibrary("nvcuda.dll") || hasLibrary("amdhip64.dll") || hasLibrary("amdhip64_6.dll")
}

func hasVulkan() bool { return hasLibrary("vulkan-1.dll") }

func hasLibrary(name string) bool {
	dir, err := windows.GetSystemDirectory()
	if err == nil {
		_, err = os.Stat(filepath.Join(dir, name))
	}
	return err == nil
}
