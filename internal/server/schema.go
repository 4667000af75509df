package server

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/valyala/fastjson"
	"golang.org/x/sync/semaphore"

	"github.com/factmill/factmill/schema"
)

const (
	maxSchemaBytes = 64 << 10 // As compact JSON. It bounds how long other new schemas wait.
	keptSchemas    = 16
)

// withSchema describes a Body that may also have the field "schema".
type withSchema[Body any] struct{}

// Schema implements huma.SchemaProvider.
func (withSchema[Body]) Schema(r huma.Registry) *huma.Schema {
	body := *r.Schema(reflect.TypeFor[Body](), false, "")
	body.Properties = maps.Clone(body.Properties)
	body.Properties["schema"] = &huma.Schema{
		Description: "Relations of your own to find as well: an object, or the text of a YAML file.",
		OneOf:       []*huma.Schema{r.Schema(reflect.TypeFor[schema.Schema](), true, ""), {Type: huma.TypeString}},
	}
	return &body
}

// extractorFor returns the server's own extractor, or the one for a body's schema.
func (s *Server) extractorFor(ctx context.Context, body []byte) (Extractor, error) {
	text := schemaIn(body)
	if len(bytes.TrimSpace(text)) == 0 {
		return s.config.Extractor, nil
	}
	var extractor Extractor
	relations, err := schema.Parse(text)
	if err == nil {
		extractor, err = s.schemas.get(ctx, relations)
	}
	if err != nil && ctx.Err() == nil {
		err = huma.Error400BadRequest("schema: " + err.Error())
	}
	return extractor, err
}

// schemaIn returns the YAML or JSON under "schema" in a body that has been decoded once, or nil.
func schemaIn(body []byte) (text []byte) {
	var parser fastjson.Parser
	object, _ := parser.ParseBytes(body)
	object.GetObject().Visit(func(key []byte, value *fastjson.Value) {
		switch {
		case !bytes.EqualFold(key, []byte("schema")), value.Type() == fastjson.TypeNull:
		case value.Type() == fastjson.TypeString:
			text = value.GetStringBytes()
		default:
			text = value.MarshalTo(nil)
		}
	})
	return text
}

// schemaCache keeps the extractors of the schemas that were used last.
type schemaCache struct {
	learn    func(context.Context, *schema.Schema) (Extractor, error)
	learning *semaphore.Weighted // One at a time, so that requests with the same new schema learn it once, and others keep their cores.

	mu   sync.Mutex
	kept []keptSchema // The latest first.
}

type keptSchema struct {
	key string
	Extractor
}

func newSchemaCache(learn func(context.Context, *schema.Schema) (Extractor, error)) *schemaCache {
	return &schemaCache{learn: learn, learning: semaphore.NewWeighted(1)}
}

func (c *schemaCache) get(ctx context.Context, s *schema.Schema) (Extractor, error) {
	key, err := json.Marshal(s)
	if err != nil {
		return Extractor{}, err
	}
	if len(key) > maxSchemaBytes {
		return Extractor{}, fmt.Errorf("it is over a request's limit of %d KiB; start the server with --schema", maxSchemaBytes>>10)
	}
	if extractor, ok := c.find(string(key)); ok {
		return extractor, nil
	}
	if err := c.learning.Acquire(ctx, 1); err != nil {
		return Extractor{}, err
	}
	defer c.learning.Release(1)
	if extractor, ok := c.find(string(key)); ok {
		return extractor, nil
	}
	extractor, err := c.learn(ctx, s)
	if err == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.kept = slices.Insert(c.kept[:min(len(c.kept), keptSchemas-1)], 0, keptSchema{string(key), extractor})
	}
	return extractor, err
}

func (c *schemaCache) find(key string) (Extractor, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	at := slices.IndexFunc(c.kept, func(k keptSchema) bool { return k.key == key })
	if at < 0 {
		return Extractor{}, false
	}
	found := c.kept[at]
	c.kept = slices.Insert(slices.Delete(c.kept, at, at+1), 0, found)
	return found.Extractor, true
}
