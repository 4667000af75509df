import edu.stanford.nlp.ie.util.RelationTriple;
import edu.stanford.nlp.ling.CoreAnnotations.DocDateAnnotation;
import edu.stanford.nlp.ling.CoreLabel;
import edu.stanford.nlp.pipeline.CoreDocument;
import edu.stanford.nlp.pipeline.CoreSentence;
import edu.stanford.nlp.pipeline.StanfordCoreNLP;
import edu.stanford.nlp.time.TimeAnnotations.TimexAnnotation;
import edu.stanford.nlp.time.Timex;
import edu.stanford.nlp.util.PropertiesUtils;
import java.io.IOException;
import java.io.StringReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.json.Json;
import javax.json.JsonArrayBuilder;
import javax.json.JsonObject;
import javax.json.JsonObjectBuilder;

/** Runs CoreNLP's KBP annotator on a file of JSON Lines, and prints its CPU seconds and its triples as JSON. */
public class Kbp {
  static final int WARM_UP = 5; // Documents. Some models load on first use.

  public static void main(String[] args) throws IOException {
    var pipeline = new StanfordCoreNLP(PropertiesUtils.asProperties(
        "annotators", "tokenize,pos,lemma,ner,depparse,coref,kbp", "ssplit.newlineIsSentenceBreak", "two"));
    List<JsonObject> pages = Files.readAllLines(Path.of(args[0])).stream()
        .map(line -> Json.createReader(new StringReader(line)).readObject()).toList();
    pages.stream().limit(WARM_UP).forEach(page -> annotate(pipeline, page, Json.createArrayBuilder()));

    // This thread's time leaves out the JVM's compiler and collector.
    ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    long start = clock.getCurrentThreadCpuTime();
    JsonArrayBuilder triples = Json.createArrayBuilder();
    pages.forEach(page -> annotate(pipeline, page, triples));
    double seconds = (clock.getCurrentThreadCpuTime() - start) / 1e9;
    Json.createWriter(System.out).write(Json.createObjectBuilder().add("seconds", seconds).add("triples", triples).build());
    System.out.flush();
  }

  static void annotate(StanfordCoreNLP pipeline, JsonObject page, JsonArrayBuilder triples) {
    String text = page.getString("text");
    var document = new CoreDocument(text);
    if (page.containsKey("date")) {
      document.annotation().set(DocDateAnnotation.class, page.getString("date"));
    }
    pipeline.annotate(document);
    for (CoreSentence sentence : document.sentences()) {
      for (RelationTriple triple : sentence.relations()) {
        triples.add(Json.createObjectBuilder()
            .add("document", page.getString("id"))
            .add("relation", triple.relationGloss())
            .add("subject", side(text, triple.canonicalSubject))
            .add("object", side(text, triple.canonicalObject)));
      }
    }
  }

  /** Returns a mention's span in code points, its text, and its value if it is a date. */
  static JsonObjectBuilder side(String text, List<CoreLabel> tokens) {
    int start = tokens.get(0).beginPosition(), end = tokens.get(tokens.size() - 1).endPosition();
    Timex date = tokens.get(0).get(TimexAnnotation.class);
    return Json.createObjectBuilder()
        .add("span", Json.createArrayBuilder().add(text.codePointCount(0, start)).add(text.codePointCount(0, end)))
        .add("label", text.substring(start, end))
        .add("date", date == null || date.value() == null ? "" : date.value());
  }
}
