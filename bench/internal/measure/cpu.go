package measure

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// CPU returns the processor time that the threads of a running process have had, on Linux.
func CPU(pid int) (total time.Duration, _ error) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, path := range threads {
		var spent int64
		if line, err := os.ReadFile(path); err == nil { // else the thread has just ended
			_, _ = fmt.Sscan(string(line), &spent)
		}
		total += time.Duration(spent)
	}
	if total == 0 {
		return 0, fmt.Errorf("/proc gives no processor time for process %d", pid)
	}
	return total, nil
}
