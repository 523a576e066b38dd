<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tweetstorm</groupId>
    <artifactId>tweetstorm</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tweetstorm-topology</artifactId>
  <description>The wiring of the topology, local mode, and the jar for a cluster</description>

  <properties>
    <topology.jar>tweetstorm-topology</topology.jar>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tweetstorm</groupId>
      <artifactId>tweetstorm-spouts</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tweetstorm</groupId>
      <artifactId>tweetstorm-bolts</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tweetstorm</groupId>
      <artifactId>tweetstorm-models-simd</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.storm</groupId>
      <artifactId>storm-server</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.tweetstorm</groupId>
      <artifactId>tweetstorm-asterixdb-server</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tweetstorm</groupId>
      <artifactId>tweetstorm-tweets</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tweetstorm</groupId>
      <artifactId>tweetstorm-models-cuda</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/${topology.jar}.jar</outputFile>
              <artifactSet>
                <!-- Storm's workers have their own. -->
                <excludes>
                  <exclude>org.slf4j:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.DSA</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer"/>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <!-- Each of these builds a topology jar that also holds the dl4j engine, with that back end. -->
  <profiles>
    <profile>
      <id>dl4j-cpu</id>
      <properties>
        <topology.jar>tweetstorm-topology-dl4j-cpu</topology.jar>
      </properties>
      <dependencies>
        <dependency>
          <groupId>dev.tweetstorm</groupId>
          <artifactId>tweetstorm-models-dl4j</artifactId>
          <version>${project.version}</version>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>cuda-10.2</id>
      <properties>
        <topology.jar>tweetstorm-topology-cuda-10.2</topology.jar>
      </properties>
      <dependencies>
        <dependency>
          <groupId>dev.tweetstorm</groupId>
          <artifactId>tweetstorm-models-dl4j</artifactId>
          <version>${project.version}</version>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>cuda-11.6</id>
      <properties>
        <topology.jar>tweetstorm-topology-cuda-11.6</topology.jar>
      </properties>
      <dependencies>
        <dependency>
          <groupId>dev.tweetstorm</groupId>
          <artifactId>tweetstorm-models-dl4j</artifactId>
          <version>${project.version}</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
