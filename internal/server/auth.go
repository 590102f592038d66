package server

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	cookieName  = "forage_session"
	sessionLife = 30 * 24 * time.Hour
	goodToken   = 16 // characters
)

// keys are the tokens. With none, every caller is the machine's own user.
type keys []key

type key struct {
	owner string
	hash  [sha256.Size]byte // so that comparing takes as long whatever the length
	short bool
}

func newKeys(tokens map[string]string) (all keys) {
	for owner, token := range tokens {
		all = append(all, key{owner, sha256.Sum256([]byte(token)), len(token) < goodToken})
	}
	return all
}

func (all keys) weak() bool {
	return len(all) == 0 || slices.ContainsFunc(all, func(k key) bool { return k.short })
}

func (all keys) byToken(token string) (key, bool) {
	hash := sha256.Sum256([]byte(strings.TrimSpace(token)))
	return all.find(func(k key) bool { return hmac.Equal(k.hash[:], hash[:]) })
}

func (all keys) find(matches func(key) bool) (key, bool) {
	if i := slices.IndexFunc(all, matches); i >= 0 {
		return all[i], true
	}
	return key{}, false
}

// ticket is a cookie's value. It is signed with the token and does not hold it,
// so it outlasts a restart, and ends when the token is changed.
func (k key) ticket(expires string) string {
	mac := hmac.New(sha256.New, k.hash[:])
	mac.Write([]byte(expires))
	return expires + "." + hex.EncodeToString(mac.Sum(nil))
}

func (all keys) byTicket(ticket string, now time.Time) (key, bool) {
	expires, _, _ := strings.Cut(ticket, ".")
	if at, err := strconv.ParseInt(expires, 10, 64); err != nil || at < now.Unix() {
		return key{}, false
	}
	return all.find(func(k key) bool { return hmac.Equal([]byte(k.ticket(expires)), []byte(ticket)) })
}

// identify returns whose token a call carries.
func (all keys) identify(c *call) (owner string, known bool) {
	if len(all) == 0 {
		return "", true
	}
	var k key
	if scheme, token, _ := strings.Cut(c.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		k, known = all.byToken(token)
		return k.owner, known
	}
	if _, password, ok := c.BasicAuth(); ok { // which may be a proxy's, with ours in the cookie
		k, known = all.byToken(password)
	}
	if cookie, err := c.Cookie(cookieName); err == nil && !known {
		k, known = all.byTicket(cookie.Value, time.Now())
	}
	if !known && c.isTavily() { // its older clients
		var in struct {
			Key string `json:"api_key"`
		}
		if body, err := c.body(); err == nil && json.Unmarshal(body, &in) == nil {
			k, known = all.byToken(in.Key)
		}
	}
	return k.owner, known
}

type session struct {
	Required bool   `json:"required" jsonschema:"whether the server has tokens"`
	SignedIn bool   `json:"signed_in" jsonschema:"whether the caller may use the API"`
	User     string `json:"user" jsonschema:"the token's name, if it has one"`
}

type signIn struct {
	Token string `json:"token"`
}

func (s *Server) session(c *call) (session, error) {
	return session{len(s.keys) > 0, c.known, c.owner}, nil
}

func (s *Server) signIn(c *call, in signIn) (session, error) {
	if len(s.keys) == 0 {
		return s.session(c)
	}
	k, ok := s.keys.byToken(in.Token)
	if !ok {
		return session{}, refuse(http.StatusUnauthorized, "that is not a token of this server; ask whoever runs it for yours")
	}
	c.setCookie(k.ticket(strconv.FormatInt(time.Now().Add(sessionLife).Unix(), 10)), int(sessionLife.Seconds()))
	return session{true, true, k.owner}, nil
}

func (s *Server) signOut(c *call) (session, error) {
	c.setCookie("", -1)
	return session{Required: len(s.keys) > 0, SignedIn: len(s.keys) == 0}, nil
}

func (c *call) setCookie(value string, seconds int) {
	http.SetCookie(c.w, &http.Cookie{
		Name: cookieName, Value: value, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteStrictMode,
		Secure: strings.HasPrefix(c.Header.Get("Origin"), "https:") || c.Header.Get("X-Forwarded-Proto") == "https",
	})
}
