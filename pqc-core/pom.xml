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

  <dependencies>
    <dependency>
      <!-- KernelChoiceIT runs the kernels' unit tests again in JVMs of each vector width. -->
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>properties</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <!-- Release 17 has no javax.crypto.KEM, so its adapter is compiled for 17 against JDK 25's classes. -->
            <id>kem-adapter</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/main/java-kem</root>
              </compileSourceRoots>
              <release>${no.release}</release>
              <source>17</source>
              <target>17</target>
              <compilerArgs combine.children="append">
                <arg>--module-path=${org.jspecify:jspecify:jar}</arg>
                <arg>${main.lint},-options</arg>
                <arg>${main.plugin}</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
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
