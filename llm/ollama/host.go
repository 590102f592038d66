package ollama

import (
	"cmp"
	"net"
	"net/netip"
	"strconv"
	"strings"
)

// baseURL reads an address by the rules that Ollama has for OLLAMA_HOST.
// local reports whether it is on this machine.
func baseURL(address string) (base string, local bool) {
	address = strings.TrimSpace(strings.Trim(strings.TrimSpace(address), `"'`))
	if address == "ollama.com" {
		address = "https://" + address
	}
	scheme, rest, ok := strings.Cut(address, "://")
	port := "80"
	if !ok {
		scheme, rest, port = "http", address, "11434"
	} else if scheme == "https" {
		port = "443"
	}
	hostPort, path, _ := strings.Cut(rest, "/")
	at := strings.LastIndexByte(hostPort, '@') + 1
	user, hostPort := hostPort[:at], hostPort[at:]
	host, given, err := net.SplitHostPort(hostPort)
	if err != nil {
		host = strings.Trim(hostPort, "[]")
	} else if _, err := strconv.ParseUint(given, 10, 16); err == nil {
		port = given
	}
	ip, _ := netip.ParseAddr(host)
	if ip.IsUnspecified() { // an address to listen on, which Windows cannot dial
		host = ""
	}
	local = host == "" || host == "localhost" || ip.IsLoopback()
	base = scheme + "://" + user + net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port) + "/" + path
	return strings.TrimRight(base, "/"), local
}
