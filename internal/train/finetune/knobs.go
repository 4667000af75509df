package finetune

import (
	"os"
	"strconv"
)

func init() {
	for k := range Knobs {
		if v, err := strconv.ParseFloat(os.Getenv(k), 64); err == nil {
			Knobs[k] = v
		}
	}
}
