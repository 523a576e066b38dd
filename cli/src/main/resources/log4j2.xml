<?xml version="1.0" encoding="UTF-8"?>
<!-- A run keeps Storm's warnings in a file in the data folder. Other commands say all they have to on standard error. -->
<Configuration status="OFF" shutdownHook="disable">
  <Appenders>
    <Select>
      <SystemPropertyArbiter propertyName="tweetstorm.log">
        <RollingFile name="log" fileName="${sys:tweetstorm.log}" filePattern="${sys:tweetstorm.log}.%i" createOnDemand="true">
          <PatternLayout pattern="%d{ISO8601} %-5p [%t] %c{1} %m%n"/>
          <SizeBasedTriggeringPolicy size="10MB"/>
          <DefaultRolloverStrategy max="2"/>
        </RollingFile>
      </SystemPropertyArbiter>
      <DefaultArbiter>
        <Console name="log" target="SYSTEM_ERR">
          <PatternLayout pattern="%m%n" alwaysWriteExceptions="false"/>
        </Console>
      </DefaultArbiter>
    </Select>
  </Appenders>
  <Loggers>
    <Logger name="dev.tweetstorm" level="INFO"/>
    <Logger name="org.nd4j" level="OFF"/>
    <Logger name="org.deeplearning4j" level="OFF"/>
    <Root level="WARN">
      <AppenderRef ref="log"/>
    </Root>
  </Loggers>
</Configuration>
