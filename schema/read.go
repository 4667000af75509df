package schema

import (
	"fmt"
	"os"

	"go.yaml.in/yaml/v3"
)

// Read reads a YAML file.
func Read(path string) (*Schema, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s := new(Schema)
	if err := yaml.Unmarshal(data, s); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}
