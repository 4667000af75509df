package export

import (
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"
)

// webURL parses an absolute http or https URL.
func webURL(s string) (*url.URL, bool) {
	u, err := url.Parse(escapeStrayPercents(s))
	return u, err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

var percentEscape = regexp.MustCompile(`%(?:[0-9a-fA-F]{2})?`)

func escapeStrayPercents(s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	return percentEscape.ReplaceAllStringFunc(s, func(escape string) string {
		if escape == "%" {
			return "%25"
		}
		return escape
	})
}

// redacted ends an address that held a secret. Without it the address opens for nobody, so it must never pass as public.
const redacted = "#redacted"

var (
	userInfo  = regexp.MustCompile(`://[^/?#]*@`)
	parameter = regexp.MustCompile(`[?&;#]([^?&;#=]+)=([^?&;#]*)`)
	// secretName matches the names of parameters such as access_token, X-Amz-Signature, apiKey and jsessionid.
	secretName = regexp.MustCompile(`(?i)token|secret|passw|credential|signature|sess(ion|id)|authoriz|hmac|jwt|(api|access|auth|private|resource|rl|app)[-_]?key|` +
		`(^|[-_.])(key|sig|sid|auth|pass|pwd|code|ticket|otp|sas)($|[-_.])`)
	longCode = regexp.MustCompile(`[A-Za-z0-9]{32,}|^eyJ[\w-]+\.`) // a random key or a JSON web token, whatever it is called
)

// redact takes the passwords, tokens and signatures out of an address, and out of any other that it holds. Other text is left alone.
func redact(address string) string {
	if !strings.Contains(address, "://") {
		return address
	}
	plain, _ := url.PathUnescape(escapeStrayPercents(address)) // Every escape is sound now.
	isSecret := func(p []string) bool {
		return secretName.MatchString(p[1]) || longCode.MatchString(p[2]) && strings.ContainsFunc(p[2], unicode.IsDigit)
	}
	if !userInfo.MatchString(plain) && !userInfo.MatchString(address) && !slices.ContainsFunc(parameter.FindAllStringSubmatch(plain, -1), isSecret) {
		return address
	}
	plain = userInfo.ReplaceAllString(address, "://")
	return plain[:strings.IndexAny(plain+"?", "?;#")] + redacted
}

// Addresses that are globally routable in form only: carriers' and VPNs' shared range, and those kept for tests and the future.
var reservedRanges = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/22"),
	netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("240.0.0.0/4"),
}

// privateLabels are parts of a host's name that show it to be an organisation's own.
var privateLabels = []string{"intranet", "internal", "corp", "local", "localhost", "vpn", "staging", "sharepoint", "arpa", "onion"}

// publicHost returns the host of a redacted address, if anyone could open it. Any other is no reference, and Wikidata would show it to the world.
func publicHost(address string) (string, bool) {
	u, ok := webURL(address)
	if !ok || strings.HasSuffix(address, redacted) || !slices.Contains([]string{"", "80", "443"}, u.Port()) {
		return "", false
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		ip = ip.Unmap()
		return host, ip.IsGlobalUnicast() && !ip.IsPrivate() && !slices.ContainsFunc(reservedRanges, func(r netip.Prefix) bool { return r.Contains(ip) })
	}
	labels := strings.Split(host, ".")
	_, registered := publicsuffix.PublicSuffix("a." + labels[len(labels)-1])
	return host, registered && len(labels) > 1 && !slices.ContainsFunc(labels, func(label string) bool { return slices.Contains(privateLabels, label) })
}
