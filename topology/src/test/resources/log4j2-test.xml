<?xml version="1.0" encoding="UTF-8"?>
<Configuration status="OFF" shutdownHook="disable">
  <Appenders>
    <File name="log" fileName="target/tests.log" append="false">
      <PatternLayout pattern="%d{ISO8601} %-5p [%t] %c{1} %m%n"/>
    </File>
  </Appenders>
  <Loggers>
    <Root level="WARN">
      <AppenderRef ref="log"/>
    </Root>
  </Loggers>
</Configuration>
