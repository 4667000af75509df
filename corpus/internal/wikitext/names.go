package wikitext

import (
	"strings"
	"sync"
)

// languages and countries are the commonest codes in templates' names.
var (
	languages = codeTable("af Afrikaans,ar Arabic,az Azerbaijani,be Belarusian,bg Bulgarian,bn Bengali,ca Catalan,cs Czech," +
		"cy Welsh,da Danish,de German,el Greek,en English,es Spanish,et Estonian,eu Basque,fa Persian,fi Finnish,fr French," +
		"ga Irish,gd Scottish Gaelic,grc Ancient Greek,he Hebrew,hi Hindi,hr Croatian,hu Hungarian,hy Armenian," +
		"id Indonesian,is Icelandic,it Italian,ja Japanese,ka Georgian,kk Kazakh,ko Korean,la Latin,lt Lithuanian," +
		"lv Latvian,mk Macedonian,ms Malay,nl Dutch,no Norwegian,pl Polish,pt Portuguese,ro Romanian,ru Russian," +
		"rus Russian,sa Sanskrit,sk Slovak,sl Slovene,sq Albanian,sr Serbian,sv Swedish,ta Tamil,th Thai,tr Turkish," +
		"uk Ukrainian,ur Urdu,vi Vietnamese,zh Chinese")
	countries = codeTable("ARG Argentina,AUS Australia,AUT Austria,BEL Belgium,BRA Brazil,BUL Bulgaria,CAN Canada,CHE Switzerland," +
		"CHI Chile,CHL Chile,CHN China,COL Colombia,CRO Croatia,CUB Cuba,CZE Czech Republic,DEN Denmark,DEU Germany," +
		"DNK Denmark,EGY Egypt,ENG England,ESP Spain,FIN Finland,FRA France,GBR United Kingdom,GER Germany,GRC Greece," +
		"GRE Greece,HUN Hungary,IDN Indonesia,IND India,IRL Ireland,IRN Iran,ISR Israel,ITA Italy,JPN Japan,KEN Kenya," +
		"KOR South Korea,MEX Mexico,NED Netherlands,NGA Nigeria,NLD Netherlands,NOR Norway,NZL New Zealand,PAK Pakistan," +
		"PHL Philippines,POL Poland,POR Portugal,PRT Portugal,ROU Romania,RSA South Africa,RUS Russia,SCO Scotland," +
		"SRB Serbia,SUI Switzerland,SWE Sweden,THA Thailand,TUR Turkey,UK United Kingdom,UKR Ukraine,URS Soviet Union," +
		"US United States,USA United States,USSR Soviet Union,WAL Wales,ZAF South Africa," +
		"AFG Afghanistan,ALB Albania,ALG Algeria,ARE United Arab Emirates,ARM Armenia,AZE Azerbaijan,BAN Bangladesh," +
		"BGD Bangladesh,BGR Bulgaria,BIH Bosnia and Herzegovina,BLR Belarus,BOL Bolivia,CIV Ivory Coast,CMR Cameroon," +
		"CRC Costa Rica,CYP Cyprus,DZA Algeria,ECU Ecuador,EST Estonia,ETH Ethiopia,EU European Union,FIJ Fiji," +
		"FRG West Germany,GDR East Germany,GEO Georgia,GHA Ghana,HKG Hong Kong,HRV Croatia,INA Indonesia,IRI Iran," +
		"IRQ Iraq,ISL Iceland,JAM Jamaica,JOR Jordan,KAZ Kazakhstan,KSA Saudi Arabia,LAT Latvia,LKA Sri Lanka," +
		"LTU Lithuania,LUX Luxembourg,LVA Latvia,MAR Morocco,MAS Malaysia,MDA Moldova,MKD North Macedonia,MLT Malta," +
		"MNE Montenegro,MYS Malaysia,NEP Nepal,NGR Nigeria,NIR Northern Ireland,PAR Paraguay,PER Peru,PHI Philippines," +
		"PRC China,PRK North Korea,PUR Puerto Rico,QAT Qatar,SAU Saudi Arabia,SEN Senegal,SGP Singapore,SLO Slovenia," +
		"SRI Sri Lanka,SVK Slovakia,SVN Slovenia,SYR Syria,TCH Czechoslovakia,TUN Tunisia,TWN Taiwan,UAE United Arab Emirates," +
		"UGA Uganda,URU Uruguay,UZB Uzbekistan,VEN Venezuela,VIE Vietnam,VNM Vietnam,YUG Yugoslavia,ZIM Zimbabwe")
)

// codeTable makes a map, on first use, from entries of a code, a space and its meaning.
func codeTable(entries string) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		table := map[string]string{}
		for entry := range strings.SplitSeq(entries, ",") {
			code, meaning, _ := strings.Cut(entry, " ")
			table[code] = meaning
		}
		return table
	})
}

// writeForeign writes a name in another language, as in "German: Ofenbund".
func (t call) writeForeign(code, forms string) {
	code, _, _ = strings.Cut(code, "-")
	if language := languages()[code]; language != "" && t.raw("label") != "none" {
		t.out.Write(language + ": ")
	}
	t.write(forms)
}

// ship makes the writer of {{HMS|name|id|form}}. Forms 2 and 3 leave the prefix out.
func ship(prefix string) func(call) {
	return func(t call) {
		words := prefix + " {1}"
		if form := t.raw("3"); form == "2" || form == "3" {
			words = "{1}"
		}
		t.write("[" + prefix + " {1} ({2})~" + words + "]|[" + prefix + " {1}~" + words + "]")
	}
}

func (t call) writeSortName() {
	if t.raw("nolink") != "" {
		t.write("{1} {2}|{1}")
		return
	}
	t.write("[{3}~{1} {2}]|[{1} {2} ({dab})~{1} {2}]|[{1} {2}~{1} {2}]|[{1}~{1}]")
}

// writeInterlanguageLink writes {{ill|title|code|foreign title}}. The code once came first.
func (t call) writeInterlanguageLink() {
	if first := t.raw("1"); len(first) == 2 && first == strings.ToLower(first) {
		t.write("[{2}~{lt}]|[{2}~{4}]|[{2}~{2}]")
		return
	}
	t.write("[{1}~{lt}]|[{1}~{1}]")
}

// writePhonetic keeps sounds that a sentence is about, and drops a name's
// pronunciation, which stands in brackets or has a language code.
func (t call) writePhonetic() {
	if t.out.InAside() || t.raw("2") != "" {
		t.out.Gap()
		return
	}
	t.write("{1}")
}

// writeBlock writes paragraphs of their own.
func (t call) writeBlock(forms string) {
	t.out.Break()
	t.write(forms)
	t.out.Break()
}

func (t call) writeList() {
	for _, item := range t.positional() {
		t.out.Break()
		t.render(item)
	}
	t.out.Break()
}

// writeCountry writes a country or its team, which a name or a code stands for.
func (t call) writeCountry() {
	if country := countries()[t.raw("1")]; country != "" {
		t.write("[" + country + "~{name}]|[" + country + "~" + country + "]")
		return
	}
	t.write("[{1}~{name}]|[{1}~{1}]")
}

// joined makes the writer of a list of arguments.
func joined(separator string) func(call) {
	return func(t call) {
		for i, item := range t.positional() {
			if i > 0 {
				t.out.Write(separator)
			}
			t.render(item)
		}
	}
}
