package corpus

import "github.com/factmill/factmill/internal/bioc"

// splitArticles reads the text of PubTator or BioC. Their annotations are for `train --gold`.
func splitArticles(read bioc.Reader) splitFunc {
	return func(s *stream) error {
		for article, err := range read(s.file.String(), s.Reader) {
			if err == nil {
				err = s.send(func(d *decoder) { d.addText(Document{ID: article.ID, Text: article.Text()}) })
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}
