<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.qsvpn</groupId>
    <artifactId>qsvpn-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>pqc-core</artifactId>
  <description>ML-KEM, ML-DSA, SLH-DSA and Falcon in pure Java, with a JCA provider</description>

  <properties>
    <maven.compiler.testRelease>25</maven.compiler.testRelease>
  </properties>

  <build>
    <plugins>
      <plugin>
        <!-- The other modules' tests share org.qsvpn.testing. -->
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <skip>false</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
