<?xml version="1.0"?>
<!-- VoltDB's side. Put connector/voltlake-connector.jar in lib/extension on every node. -->
<deployment>
  <cluster kfactor="1"/>
  <systemsettings>
    <!-- Keep the minimum above the time that a commit takes: see docs/direct-route.md. -->
    <flushinterval minimum="1000"><export interval="1000"/></flushinterval>
  </systemsettings>
  <export>
    <configuration target="lake" enabled="true" type="custom"
                   exportconnectorclass="io.voltlake.connector.LakeExportClient">
      <property name="sink">lake-1.example.com:7117,lake-2.example.com:7117</property>
      <property name="source">ledger</property>
      <property name="token.file">/etc/voltlake/token</property>
    </configuration>
  </export>
</deployment>
