package eval

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/factmill/factmill/internal/stream/output"
)

const (
	curveColumns = 60
	curveRows    = 10
	nameWidth    = 34
	tableRows    = 40
)

// WriteText writes the report for a person to read.
func (r *Report) WriteText(w io.Writer) error {
	var b strings.Builder
	r.writeHeadline(&b)
	if r.Judged > 0 {
		r.writeCurve(&b)
		r.writeThresholds(&b)
	}
	r.writeProperties(&b)
	if lost := r.Losses.Lost(); lost > 0 {
		fmt.Fprintf(&b, "\nWhere %d facts were missed\n%s\n", lost, r.Losses.Table())
	}
	writeMistakes(&b, "Most confident errors", r.Worst)
	writeMistakes(&b, "Some missed facts", r.Missed)
	_, err := io.WriteString(w, b.String())
	return err
}

func (r *Report) writeHeadline(b *strings.Builder) {
	fmt.Fprintf(b, "precision %.4f   recall %.4f   F1 %.4f\n", r.Precision, r.Recall, r.F1)
	fmt.Fprintf(b, "%d found of %d expected, %d wrong; %d of %d facts could be judged\n", r.Right, r.Expected, r.Wrong, r.Judged, r.Emitted)
	for _, q := range r.Qualifiers {
		fmt.Fprintf(b, "%s: F1 %.4f, over the %d that those facts have\n", q.Kind, q.F1, q.Expected)
	}
	fmt.Fprintf(b, "a fact is right if %s\n\n", r.RightMeans)
	if r.Right == 0 {
		return
	}
	cut := func(precision string, right, emitted int, confidence float64) {
		fmt.Fprintf(b, "at precision %s   %d right", precision, right)
		if right > 0 {
			fmt.Fprintf(b, " of %d emitted, down to confidence %.3f", emitted, confidence)
		}
		b.WriteByte('\n')
	}
	cut("0.9", r.RightAtP90, r.EmittedAtP90, r.ConfidenceAtP90)
	cut("0.8", r.RightAtP80, r.EmittedAtP80, r.ConfidenceAtP80)
	if r.NamedAtP80 != nil && r.RightAtP80 > 0 {
		fmt.Fprintf(b, "                   %.4f of those right have their object named in the evidence\n", *r.NamedAtP80)
	}
	fmt.Fprintf(b, "best F1            %.4f, at confidence %.3f\n", r.BestF1, r.ConfidenceAtBest)
	fmt.Fprintf(b, "average precision  %.4f\n", r.AveragePrecision)
	fmt.Fprintf(b, "calibration error  %.4f, over %d facts with confidence %v or more\n\n", r.CalibrationError, r.Confident, confident)
}

// writeCurve plots the best precision that is to be had at each recall.
func (r *Report) writeCurve(b *strings.Builder) {
	var best [curveColumns]float64
	for _, p := range r.curve {
		for column := range p.Right * curveColumns / max(r.Right, 1) {
			best[column] = max(best[column], p.Precision)
		}
	}
	blocks := []rune(" ▁▂▃▄▅▆▇█")
	b.WriteString("precision\n")
	for row := curveRows; row > 0; row-- {
		line := fmt.Appendf(nil, "%5.1f │", float64(row)/curveRows)
		for _, precision := range best {
			eighths := int(8*(precision*curveRows-float64(row-1)) + 0.5)
			line = append(line, string(blocks[min(max(eighths, 0), 8)])...)
		}
		b.WriteString(strings.TrimRight(string(line), " ") + "\n")
	}
	fmt.Fprintf(b, "      └%s\n       0%*s%*.2f\n\n", strings.Repeat("─", curveColumns), curveColumns/2+2, "recall", curveColumns/2-3, r.Recall)
}

func (r *Report) writeThresholds(b *strings.Builder) {
	b.WriteString("confidence   emitted     right     wrong  precision  recall      F1\n")
	for _, p := range r.Thresholds {
		fmt.Fprintf(b, "     ≥ %.1f %9d %9d %9d %10.3f %7.3f %7.3f\n", p.Confidence, p.Emitted, p.Right, p.Wrong, p.Precision, p.Recall, p.F1)
	}
	b.WriteString("\nconfidence    judged  mean confidence  precision\n")
	for _, bin := range slices.Backward(r.Bins) {
		fmt.Fprintf(b, "   %.1f–%.1f %9d %16.3f %10.3f\n", bin.From, bin.From+0.1, bin.Judged, bin.Confidence, bin.Precision)
	}
	b.WriteByte('\n')
}

func (r *Report) writeProperties(b *strings.Builder) {
	fmt.Fprintf(b, "%-*s  expected   right   wrong  precision  recall      F1  calibration\n", nameWidth, "property")
	for i, p := range r.Properties {
		if i == tableRows {
			fmt.Fprintf(b, "and %d smaller properties; see them with --json or --property\n", len(r.Properties)-i)
			break
		}
		orDash := func(x float64, of int) string {
			if of == 0 {
				return "-"
			}
			return fmt.Sprintf("%.3f", x)
		}
		fmt.Fprintf(b, "%-*.*s %9d %7d %7d %10s %7s %7.3f %12s\n", nameWidth, nameWidth, output.OneLine(p.name()), p.Expected, p.Right, p.Wrong,
			orDash(p.Precision, p.Judged), orDash(p.Recall, p.Expected), p.F1, orDash(p.CalibrationError, p.Confident))
	}
}

func (p *PropertyScores) name() string {
	if p.Label == "" || p.Label == p.Property {
		return p.Property
	}
	return p.Property + " " + p.Label
}

func writeMistakes(b *strings.Builder, title string, mistakes []Mistake) {
	if len(mistakes) > 0 {
		fmt.Fprintf(b, "\n%s\n", title)
	}
	for _, m := range mistakes {
		line := m.Subject + " | " + m.Property + " | " + m.Object
		if m.Confidence > 0 {
			line = fmt.Sprintf("%.3f  %s", m.Confidence, line)
		}
		if len(m.Expected) > 0 {
			line += fmt.Sprintf("  (expected: %.100s)", strings.Join(m.Expected, "; "))
		}
		if m.Document != "" {
			line += "  [" + m.Document + "]"
		}
		fmt.Fprintf(b, "  %s\n", output.OneLine(line))
		if m.Sentence != "" {
			fmt.Fprintf(b, "         %.300s\n", output.OneLine(m.Sentence))
		}
	}
}
