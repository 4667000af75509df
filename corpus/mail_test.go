package corpus

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
)

const plainMail = "Message-ID: <1@example.org>\nSubject: =?utf-8?q?K=C3=B6ln?=\nDate: Tue, 21 May 2019 23:00:00 -0700\n" +
	"Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable\n\n> J=F6rg was born in\n> Wi=\nck.\n\nFrom then on, no.\n"

func TestMail(t *testing.T) {
	named := func(id string) Document {
		return Document{ID: id, Title: "Köln", Date: "2019-05-21", Text: "Köln\n\nJörg was born in Wick.\n\nFrom then on, no."}
	}
	expect(t, "1.", strings.ReplaceAll(plainMail, "\n", "\r\n"), Options{}, named("1."))
	const postmark = "From a@example.org Tue May 21 23:00:00 2019\n"
	expect(t, "inbox", postmark+plainMail+"\n"+postmark+strings.Replace(plainMail, "From then", ">From then", 1), Options{}, named("inbox:1"), named("inbox:14"))
	const memo = "From: Mara\nSubject: Boats\n\nNone."
	expect(t, "memo.txt", memo, Options{}, Document{ID: "memo.txt", Text: memo})
}

func TestMailWithParts(t *testing.T) {
	multipart := func(kind, boundary string, parts ...string) string {
		return "Content-Type: multipart/" + kind + "; boundary=" + boundary + "\n\n--" + boundary + "\n" + strings.Join(parts, "\n--"+boundary+"\n") + "\n--" + boundary + "--\n"
	}
	attached := func(name, content string) string {
		return "Content-Type: application/octet-stream; name=" + name + "\nContent-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(content))
	}
	mail := multipart("mixed", "a", multipart("alternative", "b", "\nSee the HTML.", "Content-Type: text/html\n\n<p>Wick is a <b>port</b>."),
		attached("b.docx", zipOf(t, "word/document.xml", "<t>Boats.</t>")), attached("c.exe", "MZ"), "Content-Type: message/rfc822\n\n"+plainMail)
	inFolder(t, "a.eml", mail)
	docs, skipped, err := readAll(Options{}, "a.eml")
	if err != nil || !slices.Equal(ids(docs), []string{"a.eml#b.docx", "a.eml#forwarded", "a.eml"}) || docs[0].Text != "Boats." || docs[2].Text != "Wick is a port." ||
		!strings.HasPrefix(skipped, `a.eml: attachment "c.exe"`) {
		t.Errorf("got %+v, %q, %v", docs, skipped, err)
	}
	expectError(t, "a.eml", mail[:100], "a.eml: cannot be read as e-mail")
	expectError(t, "a.eml", strings.Repeat("Content-Type: message/rfc822\n\n", 100), "nested more than 50")
}
