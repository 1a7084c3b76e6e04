<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.qsvpn</groupId>
    <artifactId>qsvpn-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>qsvpn</artifactId>
  <description>A post-quantum VPN that speaks OpenVPN's protocol and reads its files</description>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <launcher.phase>package</launcher.phase>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.qsvpn</groupId>
      <artifactId>pqc-tls13</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.formdev</groupId>
      <artifactId>flatlaf</artifactId>
      <version>3.8</version>
      <classifier>no-natives</classifier>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-csv</artifactId>
      <version>${jackson.version}</version>
    </dependency>
    <dependency>
      <groupId>org.qsvpn</groupId>
      <artifactId>pqc-core</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <plugin>
        <!-- Maven may run on an older Java, which cannot read this descriptor. JDK 25's jar tool adds it below. -->
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <excludes>
            <exclude>module-info.class</exclude>
          </excludes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <id>module-descriptor</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>jar</executable>
              <workingDirectory>${project.build.outputDirectory}</workingDirectory>
              <commandlineArgs>--update --date=${project.build.outputTimestamp} --file=../qsvpn.jar module-info.class</commandlineArgs>
            </configuration>
          </execution>
          <execution>
            <id>launcher-caches</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>sh</executable>
              <arguments>
                <argument>${project.basedir}/../.build/make-aot-caches</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
