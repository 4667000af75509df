<!-- Only fetches Stanford CoreNLP and its English models for Kbp.java. factmill neither links nor ships them. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>factmill</groupId>
  <artifactId>corenlp-peer</artifactId>
  <version>1</version>
  <properties>
    <corenlp>4.5.10</corenlp>
  </properties>
  <dependencies>
    <dependency>
      <groupId>edu.stanford.nlp</groupId>
      <artifactId>stanford-corenlp</artifactId>
      <version>${corenlp}</version>
    </dependency>
    <dependency>
      <groupId>edu.stanford.nlp</groupId>
      <artifactId>stanford-corenlp</artifactId>
      <version>${corenlp}</version>
      <classifier>models</classifier>
    </dependency>
  </dependencies>
</project>
