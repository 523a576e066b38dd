<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>dl4j</id>
  <formats>
    <format>tar</format>
  </formats>
  <baseDirectory>tweetstorm-${project.version}</baseDirectory>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <outputFileNameMapping>${artifact.artifactId}-${artifact.baseVersion}${dashClassifier?}.jar</outputFileNameMapping>
      <useProjectArtifact>false</useProjectArtifact>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
      <includes>
        <include>org.deeplearning4j:*</include>
        <include>org.nd4j:*</include>
        <include>org.bytedeco:*</include>
        <include>it.unimi.dsi:fastutil</include>
        <include>com.github.oshi:*</include>
        <include>net.java.dev.jna:jna-platform</include>
      </includes>
    </dependencySet>
  </dependencySets>
</assembly>
