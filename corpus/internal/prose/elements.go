package prose

import "golang.org/x/net/html/atom"

// BlockElements are the elements of HTML that stand apart from the text around them.
var BlockElements = []atom.Atom{
	atom.P, atom.Div, atom.Section, atom.Article, atom.Main, atom.Header, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5,
	atom.H6, atom.Ul, atom.Ol, atom.Li, atom.Dl, atom.Dt, atom.Dd, atom.Table, atom.Caption, atom.Tr, atom.Td, atom.Th,
	atom.Blockquote, atom.Pre, atom.Address, atom.Figure, atom.Details, atom.Summary, atom.Hr, atom.Center, atom.Form,
	atom.Fieldset, atom.Legend, atom.Hgroup, atom.Menu,
}
