package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestARequestsSchemaAddsToTheServers(t *testing.T) {
	s := serve(t, t.TempDir(), "--schema", must(filepath.Abs("../../../examples/deals/schema.yaml")))
	const text = `"text": "Halden Group bought Northwind Robotics. Ada Lovelace was born in London."`
	reply := string(s.ok("POST /v1/extract?min_confidence=0.1", []byte(`{`+text+`, "schema": [{"id": "born", "description": "a person was born in a place",
		"subject": "Person", "object": "location", "examples": ["[Charles Darwin](subject) was born in [Shrewsbury](object)."]}]}`)))
	if !strings.Contains(reply, `"property":"acquired"`) || !strings.Contains(reply, `"property":"born"`) {
		t.Errorf("got %s", reply)
	}
	after := string(s.ok("POST /v1/extract?min_confidence=0.1", []byte(`{`+text+`}`))) + string(s.ok("GET /v1/info", nil))
	if !strings.Contains(after, `{"property":"sued","property_label":"sued"}`) || strings.Contains(after, `"born"`) {
		t.Errorf("the server's own properties are wrong: %s", after)
	}
}

func TestTryItFindsRelationsOfYourOwn(t *testing.T) {
	d := openDesk(t)
	d.click(`nav [href="#try"]`)
	d.click("#schema-panel summary")
	d.click("#schema-example")
	d.see(".found .triple", "acquired")
	d.do(chromedp.Reload())
	d.see(".found .triple", "acquired")
	d.paste("#schema", "\nslip: 1\n")
	d.see("#found", "The relations could not be used")
	d.click("#schema-panel summary")
	d.fill("Ada Lovelace was born in London.")
	d.see(".found", "place of birth")
}
