package wikitext

import (
	"strings"
	"sync"
)

// patterns are the templates that only arrange their arguments; see pattern.
// Each row has names in lower case, parted by commas, and what they write.
var patterns = [][2]string{
	// Styles.
	{"nowrap,nobr,no wrap,nobreak,j,avoid wrap,avoidwrap,nowraplinks,small,smaller,big,bigger,larger,large,huge,midsize,tiny," +
		"em,strong,b,bold,nobold,noitalic,no italic,italic,italics correction,itco,normal,underline,u,tq,talk quote inline," +
		"smallcaps,small caps,smallcaps all,smallcaps2,sc,sc1,sc2,sm,allcaps,nocaps,serif,sans-serif,mono,tt,code,kbd,samp,var," +
		"dfn,mark,highlight,sub,math,mvar,unicode,polytonic,nastaliq,nq,hebrew,iast,longitem,vanchor,visible anchor,va," +
		"abbr,abbrlink,abbrv,tooltip,proper name,not a typo,notatypo,typo,as written,text,keypress,key press,char," +
		"clarify span,specify span,update span,fix-span,formatdate:," +
		"birth date text,death date text,birth date and age text,death date and age text,start date text,end date text,bya,dya," +
		"#formatdate:,#dateformat:,ucfirst:,lcfirst:,nihongo title,ruby,ruby-ja,ruby-zh,plainlist,plain list,flatlist,flat list," +
		"birth year,death year,birth year and age,death year and age,birth-date,death-date,start-date,end-date," +
		"birth-date and age,death-date and age,year,format price,formatprice,number to word,numtext,spellnum", "{1}|{text}"},
	{"resize,font color,fontcolor,color,colour,background color,font size,line-height,sort,sortkey,script,hover title", "{3}|{2}|{1}"},
	{"clarify,vague,weasel inline", "{text}"},
	{"font", "{text}|{1}"},
	{"sic", "{1}{2}|{1}"},
	{"gloss,gcl", "'{1}'"},
	{"angbr,angle bracket,vr,grapheme", "⟨{1}⟩"},
	{"lit,lit.,literal translation,literally", "lit. '{1}' or '{2}'|lit. '{1}'|lit."},
	{"translation,trans", "transl. {1}|transl."},

	// Names in other languages.
	{"lang,rtl-lang,wikt-lang,native name,native phrase,langr", "{2}|{text}"},
	{"transl,transliteration,translit,tlit", "{3}|{2}"},
	{"nihongo,nihongo4,eigo", "{1} ({2}, {3}, {4})|{1} ({2}, {3})|{1} ({2})|{1} ({3})|{3} ({2})|{1}|{2}|{3}"},
	{"nihongo3,nihongo krt", "{3} ({2}, {1})|{3} ({2})|{3}|{1}|{2}"},
	{"nihongo2,nihongo foot,nihongo-s,hanja,my", "{1}"},
	{"zh,lang-zh,chinese,zh-cp,zh-tsp,zh-stp", "Chinese: {s}; pinyin: {p}|Chinese: {c}; pinyin: {p}|Chinese: {t}; pinyin: {p}|" +
		"Chinese: {s}|Chinese: {c}|Chinese: {t}|Chinese: {1}|pinyin: {p}"},
	{"zhi", "{c}|{s}|{t}|{p}|{1}"},
	{"korean,ko-hhrm", "Korean: {hangul}|Korean: {1}"},

	// Links.
	{"w,wikipedia link", "[{1}~{2}]|[{1}~{1}]"},
	{"annotated link,anl,no redirect,noredirect", "[{1}~{1}]"},
	{"city-state,city state", "[{1}, {2}~{1}], {2}"},
	{"flagathlete", "{1}"},
	{"section link,slink", "[{1}~{1}]|{2}"},
	{"wikt,wiktionary link,wtp", "{2}|{1}"},
	{"stn,station,rws,stnlnk,lus,lrs,amtk", "{1}"},
	{"stl,stnlink", "{2}"},
	{"ship", "[{1} {2} ({3})~{1} {2}]|[{1} {2}~{1} {2}]|[{2} ({3})~{2}]|[{2}~{2}]"},
	{"sclass,sclass2,sclass-,sclass2-", "[{1}-class {2}~{1}-class {2}]"},
	{"warship", "[{1} {2} ({3})~{1} {2}]|[{1} {2}~{1} {2}]"},
	{"gs", "[German submarine {1} ({2})~{1}]|[German submarine {1}~{1}]"},
	{"smu", "[SM {1}~SM {1}]"},
	{"ov", "OV-{1}"},
	{"url", "{2}|{1}"},

	// Dates.
	{"circa,c.,ca,ca.", "c. {1} – c. {2}|c. {1}|c."},
	{"floruit,fl.,fl", "fl. {1}–{2}|fl. {1}|fl."},
	{"reign,r.,ruled", "r. {1}–{2}|r. {1}|r. {single}|r."},
	{"born in,b.", "born {1}|born"},
	{"died in,died-in,d.", "died {1}|died"},
	{"oldstyledateny", "{1}"},
	{"marriage,married", "{1} (m. {2}–{3})|{1} (m. {2})|{1}"},
	{"daterange,date range,year range", "{1}–{2}"},
	{"bce", "{1} BCE|BCE"}, {"bc", "{1} BC|BC"}, {"ce", "{1} CE|CE"}, {"ad", "AD {1}|AD"},
	{"mya,ma", "{1} to {2} million years ago|{1} million years ago"},
	{"nfl year,nfly,mlby,mlb year,baseball year,by,nbay,nhly", "{1}"},

	// Numbers.
	{"frac,fraction,sfrac", "{1} {2}/{3}|{1}/{2}|1/{1}"},
	{"us$,usd,us dollar", "US${1}|US$"}, {"a$,aud,au$", "A${1}|A$"}, {"cad,ca$,c$", "CA${1}|CA$"},
	{"nz$,nzd", "NZ${1}|NZ$"}, {"hk$,hkd", "HK${1}|HK$"}, {"gbp,£", "£{1}|£"}, {"eur,euro,€", "€{1}|€"},
	{"jpy,yen,¥,cny", "¥{1}|¥"}, {"inr,₹,indian rupee", "₹{1}|₹"}, {"inrconvert", "₹{1} {2}|₹{1}"},
	{"chf", "CHF {1}|CHF"}, {"sek", "SEK {1}|SEK"}, {"nok", "NOK {1}|NOK"}, {"dkk", "DKK {1}|DKK"}, {"php,₱", "₱{1}|₱"},
	{"krw,won,₩", "₩{1}|₩"}, {"rub,₽", "{1} roubles|roubles"}, {"sgd,s$", "S${1}|S$"}, {"brl,r$", "R${1}|R$"}, {"zar", "R{1}|R"},
	{"1/2", "1/2"}, {"1/4", "1/4"}, {"3/4", "3/4"},
	{"currency", "{1} {2}|{amount} {code}|{1}"},
	{"height", "{ft} ft {in} in|{m} m|{cm} cm|{ft} ft"},
	{"railgauge,rail gauge,track gauge", "{1}"},
	{"nuclide,nuclide2,simplenuclide,simplenuclide2,simple nuclide", "{1}-{2}"},
	{"chem2", "{1}"},
	{"sqrt,radic", "√{1}"},
	{"isbn,isbnt", "ISBN {1}"}, {"issn", "ISSN {1}"}, {"oclc", "OCLC {1}"}, {"us patent", "U.S. patent {1}"},
	{"bibleverse,bibleref,bibleref2,bibleverse-nb", "{1} {2}"},
	{"harvtxt", "{1}, {2} and {3} ({4})|{1} and {2} ({3})|{1} ({2})"},
	{"vol.", "vol. {1}|vol."}, {"no.,numero", "No. {1}|No."}, {"p.", "p. {1}|p."},

	// Characters.
	{"ndash,en dash,endash,nsndns,--", "–"},
	{"mdash,em dash,emdash,mdashb,---", "—"},
	{"snd,snds,spnd,sndash,spndash,spaced ndash,spaced en dash,spaced en dash space,dash", " – "},
	{"nbsp,space,spaces,sp,thinsp,thin space,hsp,hair space,hairsp,ensp,emsp,en space,em space,nnbsp,pad,br,break,wrap,!", " "},
	{"nbhyph,nbh,hyphen,non breaking hyphen,‑", "-"},
	{"·,dot,middot,•,bull,bullet", " · "},
	{"',`,apostrophe,apos,single+space", "'"}, {"'s,`s", "'s"}, {"-'", "'"}, {"'-", "'"},
	{`",-","-,double+space`, `"`}, {`' ",'",single+double`, `'"`}, {`" ',"',double+single`, `"'`},
	{"=", "="}, {"colon", ":"}, {"&,amp,ampersand", "&"}, {`\`, " / "}, {"slash", "/"}, {"asterisk", "*"},
	{"okina,ʻokina,ayin", "ʻ"}, {"hamza", "ʼ"}, {"prime", "{1}′|′"}, {"times", "×"}, {"minus", "−"},
	{"plusminus,±", "±{1}|±"}, {"deg,degree", "°"}, {"pi", "π"}, {"eqm", "⇌"}, {"ellipsis,...", "…"},
	{"flat,♭", "♭"}, {"sharp,♯", "♯"}, {"natural", "♮"}, {"co2", "CO2"}, {"h2o", "H2O"},
	{"aka,a.k.a.,also known as", "a.k.a. {1}|a.k.a."}, {"nee,née", "née {1}|née"}, {"né", "né {1}|né"},
}

var musicSymbols = codeTable("flat ♭,b ♭,sharp ♯,# ♯,natural ♮")

// shipPrefixes each have a template that links to a ship: {{HMS|Victory|1765}}.
const shipPrefixes = "HMS HMAS HMCS HMNZS HMT HMY HMHS HNLMS HNoMS HSwMS HDMS USS USNS USCGC USAT USRC CSS SS MV MS MT PS RV " +
	"RMS RFA SMS INS ARA JS JDS ORP NRP ROKS"

// writers are the templates that need code.
func writers() map[string]func(call) {
	return map[string]func(call){
		"birth date,birthdate,birth date and age,birthdate and age,bda,dob,date of birth,date of birth and age," +
			"death date,deathdate,death date and age,dda,dod,date of death,death date and given age," +
			"start date,startdate,start date and age,end date,enddate,end date and age,film date,release date," +
			"dts,date table sorting": call.writeDate,
		"oldstyledate,old style date,oldstyledatedy": call.writeOldStyleDate,
		doubtTemplates: func(t call) { t.write("{text}"); t.out.Doubt() },
		"citation needed span,cns,dubious span,failed verification span": func(t call) { t.write("{1}|{text}"); t.out.Doubt() },
		"date":        call.writeTypedDate,
		"music":       func(t call) { t.out.Write(musicSymbols()[t.raw("1")]) },
		"lc:":         func(t call) { t.out.Write(strings.ToLower(t.plain(t.arg("1")))) },
		"uc:":         func(t call) { t.out.Write(strings.ToUpper(t.plain(t.arg("1")))) },
		"as of,asof":  call.writeAsOf,
		"convert,cvt": call.writeMeasure,
		"val":         call.writeValue,
		"formatnum:,nts,number table sorting,formatnum": call.writeNumber,
		"ordinal,ord,nth":    call.writeOrdinal,
		"coord,coords":       call.writeCoordinates,
		"e,x10^":             func(t call) { t.out.Write("×10"); t.out.WriteRaised(t.plain(t.arg("1"))) },
		"sup":                func(t call) { t.out.WriteRaised(t.plain(t.arg("1"))) },
		"tmath":              func(t call) { t.writeFormula(t.raw("1")) },
		"chem,linktext,gaps": joined(""),
		"hlist,ubl,ubil,unbulleted list,cslist,comma separated entries,enum": joined(", "),
		"langx": func(t call) { t.writeForeign(t.raw("1"), "{2}|{text}|{3}") },
		"flag,flag+link,flagcountry,flagu,flag country,flaglink,flagof,nft,fb,fbw,fb-rt,ru,rl,cr,bk,bkw,ih,fh,hb,vb": call.writeCountry,
		"birth based on age as of date,bbad": call.writeYearFromAge,
		"bulleted list,blist,ordered list":   call.writeList,
		"columns-list,column-list,cmn":       func(t call) { t.writeBlock("{2}|{1}|{content}") },
		"sortname":                           call.writeSortName,
		"ill,illm,interlanguage link,interlanguage link multi,link-interwiki":                    call.writeInterlanguageLink,
		"ipa,ipaslink,ipablink,ipa link":                                                         call.writePhonetic,
		"quote,blockquote,cquote,bquote,quotation,poem quote,poemquote,block indent,quote frame": func(t call) { t.writeBlock("{text}|{quote}|{1}") },
		"sfn,sfnp,sfnm,harv,harvnb,harvp":                                                        call.citeShort,
		"r":                                                                                      func(t call) { t.citeContents(t.namedRefs[t.raw("1")]) },
		"pagename,pagenamebase,fullpagename,basepagename":                                        func(t call) { t.out.Write(t.page.Title) },
		// These depend on the day, or on data that is not in the page.
		"age,age in years,age in days,age in years and days,ayd,years ago,time ago,inflation,inflation-year,inflation/year," +
			"currentyear,currentmonth,currentmonthname,currentday,#expr:,#time:,#property:,wikidata,pop density,to usd," +
			"percentage,pct,round,rnd,decimals": func(t call) { t.out.Hole() },
	}
}

var templates = sync.OnceValue(func() map[string]func(call) {
	table := map[string]func(call){}
	add := func(names string, write func(call)) {
		for name := range strings.SplitSeq(names, ",") {
			table[name] = write
		}
	}
	for prefix := range strings.FieldsSeq(shipPrefixes) {
		add(strings.ToLower(prefix), ship(prefix))
	}
	for _, row := range patterns {
		add(row[0], pattern(row[1]))
	}
	for names, write := range writers() {
		add(names, write)
	}
	return table
})

// findTemplate returns the writer of a template, or nil for one that carries no words of a sentence.
func (c *Converter) findTemplate(name string) func(call) {
	if country, found := countries()[name]; found {
		return pattern("[" + country + "~" + country + "]")
	}
	name = strings.ToLower(name)
	if write, found := c.templates[name]; found {
		return write
	}
	if code, found := strings.CutPrefix(name, "lang-"); found {
		return func(t call) { t.writeForeign(code, "{1}|{text}|{2}") }
	}
	if strings.HasPrefix(name, "script/") {
		return pattern("{1}")
	}
	return nil
}
