package weburl

import (
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	const text = "See [this](https://a.org/Tide_(sea)), go.dev/doc. (Or http://[::1]:80/x?y[]=1!) 看https://b.cn/页。"
	if got := strings.Join(Find(text, true), " "); got != "https://a.org/Tide_(sea) go.dev/doc http://[::1]:80/x?y[]=1 https://b.cn/页" {
		t.Error(got)
	}
	if got := Find(text, false); len(got) != 3 {
		t.Error(got)
	}
}

func TestKey(t *testing.T) {
	want, _ := Key("https://a.org/caf%C3%A9")
	for address, same := range map[string]bool{
		"www.A.org/café/#top": true, "http://a.org/café": true,
		"a.org/café?note=1": false, "a.org:81/café": false, "ftp://a.org/café": false, "x.a.org/café": false,
	} {
		if key, _ := Key(address); (key == want) != same {
			t.Errorf("Key(%s) = %s", address, key)
		}
	}
}

func TestKeyTellsPagesApartAndNoMore(t *testing.T) {
	for pair, same := range map[[2]string]bool{
		{"a.org/?x=1&y=2", "a.org?y=2&utm_source=z&x=1"}: true,
		{"a.org/#/", "a.org"}:                            true,
		{"a.org/#/tides", "a.org/#/moons"}:               false,
		{"a.org/#!tides", "a.org/"}:                      false,
		{"a.org/?p=a;id=1", "a.org/?p=a;id=2"}:           false,
	} {
		a, _ := Key(pair[0])
		if b, _ := Key(pair[1]); (a == b) != same {
			t.Errorf("%s gave %s and %s", pair, a, b)
		}
	}
}

func TestWithin(t *testing.T) {
	for host, want := range map[string]bool{"a.org": true, "Docs.A.org.": true, "bada.org": false, "a.org.example": false, "": false} {
		if Within(host, "", "a.org") != want {
			t.Errorf("Within(%q) = %v", host, !want)
		}
	}
}

func TestEscape(t *testing.T) {
	if got := Escape("/a b/é(%20)\n", "()"); got != "/a%20b/%C3%A9%28%20%29%0A" {
		t.Error(got)
	}
}

func FuzzFind(f *testing.F) {
	f.Add("see https://a.org/(x), or b.org.")
	f.Fuzz(func(t *testing.T, s string) {
		for _, address := range Find(s, true) {
			if key, host := Key(address); !strings.Contains(s, address) || (key == "") != (host == "") {
				t.Errorf("%q gave %q", s, address)
			}
		}
	})
}
