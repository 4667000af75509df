package export

import (
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/factmill/factmill/fact"
)

// parquetFact is the fact record, column for column. An empty optional column is written as null.
type parquetFact struct {
	Subject       string            `parquet:"subject,optional"`
	SubjectLabel  string            `parquet:"subject_label"`
	SubjectType   string            `parquet:"subject_type,dict"`
	SubjectKey    string            `parquet:"subject_key,optional"`
	Property      string            `parquet:"property,dict"`
	PropertyLabel string            `parquet:"property_label,dict"`
	Object        string            `parquet:"object,optional"`
	ObjectLabel   string            `parquet:"object_label"`
	ObjectType    string            `parquet:"object_type,dict"`
	ObjectKey     string            `parquet:"object_key,optional"`
	Approximate   bool              `parquet:"approximate"`
	OtherForm     bool              `parquet:"other_form"`
	Confidence    float64           `parquet:"confidence"`
	Status        string            `parquet:"status,dict"`
	Evidence      []parquetEvidence `parquet:"evidence,list"`
	Inferred      bool              `parquet:"inferred"`
	SubjectClass  string            `parquet:"subject_class,optional,dict"`
	ObjectClass   string            `parquet:"object_class,optional,dict"`
	SubjectNode   string            `parquet:"subject_node,optional"`
	ObjectNode    string            `parquet:"object_node,optional"`
	Unit          string            `parquet:"unit,optional,dict"`
	Qualifiers    parquetQualifiers `parquet:"qualifiers"`
}

type parquetQualifiers struct {
	Start string  `parquet:"start,optional"`
	End   string  `parquet:"end,optional"`
	Time  string  `parquet:"time,optional"`
	Ended bool    `parquet:"ended"`
	Share float64 `parquet:"share,optional"`
	Of    string  `parquet:"of,optional"`
}

type parquetEvidence struct {
	Document        string           `parquet:"document"`
	Page            int64            `parquet:"page,optional"`
	URL             string           `parquet:"url,optional"`
	Source          string           `parquet:"source,optional"`
	Retrieved       string           `parquet:"retrieved,optional"`
	SourceRetrieved string           `parquet:"source_retrieved,optional"`
	Disambiguation  bool             `parquet:"disambiguation"`
	Sentence        string           `parquet:"sentence"`
	SentenceSpan    parquetSpan      `parquet:"sentence_span"`
	SubjectSpan     parquetSpan      `parquet:"subject_span"`
	ObjectSpan      parquetSpan      `parquet:"object_span"`
	Title           string           `parquet:"title,optional"`
	Context         []parquetPassage `parquet:"context,list"`
}

type parquetPassage struct {
	Sentence     string      `parquet:"sentence"`
	SentenceSpan parquetSpan `parquet:"sentence_span"`
}

type parquetSpan struct {
	Start int64 `parquet:"start"`
	End   int64 `parquet:"end"`
}

// rowGroup bounds the facts that are held in memory.
const rowGroup = 1 << 16

func writeParquet(j *job, w io.Writer) error {
	table := parquet.NewGenericWriter[parquetFact](w, parquet.Compression(&parquet.Zstd), parquet.MaxRowsPerRowGroup(rowGroup))
	for f, err := range j.kept(nil) {
		if err == nil {
			_, err = table.Write([]parquetFact{toParquet(&f)})
		}
		if err != nil {
			return err
		}
	}
	return table.Close()
}

func toParquet(f *fact.Fact) parquetFact {
	span := func(s fact.Span) parquetSpan { return parquetSpan{int64(s[0]), int64(s[1])} }
	evidence := make([]parquetEvidence, len(f.Evidence))
	for i, e := range f.Evidence {
		evidence[i] = parquetEvidence{
			e.Document, int64(e.Page), e.URL, e.Source, e.Retrieved, e.SourceRetrieved, e.Disambiguation,
			e.Sentence, span(e.SentenceSpan), span(e.SubjectSpan), span(e.ObjectSpan), e.Title, nil,
		}
		for _, passage := range e.Context {
			evidence[i].Context = append(evidence[i].Context, parquetPassage{passage.Text, span(passage.Span)})
		}
	}
	return parquetFact{
		string(f.Subject), f.SubjectLabel, string(f.SubjectType), f.SubjectKey, f.Property, f.PropertyLabel,
		string(f.Object), f.ObjectLabel, string(f.ObjectType), f.ObjectKey, f.Approximate, f.OtherForm, f.Confidence, string(f.Status), evidence,
		f.Inferred, f.SubjectClass, f.ObjectClass, f.SubjectNode, f.ObjectNode, f.Unit, parquetQualifiers(f.Qualifiers),
	}
}
