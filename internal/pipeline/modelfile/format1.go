package modelfile

import (
	"bytes"
	"encoding/gob"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/ml/boost"
	"github.com/factmill/factmill/internal/ml/weights"
	"github.com/factmill/factmill/internal/pipeline"
	"github.com/factmill/factmill/internal/pipeline/link"
	"github.com/factmill/factmill/internal/pipeline/score"
)

// A file of format 1 is this little-endian header, the classifier, and a gob of format1. The CRC-32C covers all after the header.
type header1 struct {
	Magic           [16]byte
	Version, CRC    uint32
	ClassifierBytes uint64
	_               [32]byte
}

// format1 is matched to the file by the names of its fields, and of theirs. A test holds them all.
type format1 struct {
	Parser, Learner string
	Wide, TextOnly  bool
	Properties      []score.Property
	Lexicon         *link.Lexicon
	Rankers         [2]struct {
		Trees                         boost.Trees
		Calibration, StrayCalibration score.Summary
		Doubt                         float32
	}
	Report score.Report
}

var inputs1 = strings.Split("guess,offset,logit,alone,examples,slot margin,pair margin,name margin,object margin,words margin,"+
	"likely values,topic,order,steps,sentence,supports,object form,object words,subject type,object type,subject form,object start,"+
	"object link,subject link,prior,seen,incoming,uses,use share,coherence,source,single valued,implied", ",")

func readFormat1(data []byte) (stored, error) {
	var h header1
	rest, err := weights.Read(data, &h)
	if err != nil || h.ClassifierBytes > uint64(len(rest)) || crc32.Checksum(rest, crc32.MakeTable(crc32.Castagnoli)) != h.CRC {
		return stored{}, errDamaged
	}
	var old format1
	err = gob.NewDecoder(bytes.NewReader(rest[h.ClassifierBytes:])).Decode(&old)
	dated := slices.ContainsFunc(old.Properties, func(p score.Property) bool { return p.Dated })
	m := &score.Model{
		Profile: pipeline.Profile{Portable: old.TextOnly, CrossSentence: old.Wide, Dates: dated, Paths: old.Learner == "hypenet"},
		Sources: score.Sources{Parser: old.Parser, OwnParser: old.Parser != ""},
		Learner: old.Learner, Properties: old.Properties, Lexicon: old.Lexicon, Report: old.Report,
		Infers: true, // It made no difference between stated and likely facts, and must not lose the latter.
	}
	for i, r := range old.Rankers {
		m.Rankers[i] = score.Ranker{Trees: r.Trees, Central: r.Calibration, Peripheral: r.StrayCalibration, Doubt: r.Doubt}
	}
	return stored{m, rest[:h.ClassifierBytes], inputs1}, err
}
