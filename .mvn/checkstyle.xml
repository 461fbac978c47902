<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
  "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is Spotless's job; these rules are about structure and names. -->
<module name="Checker">
  <property name="charset" value="UTF-8"/>
  <module name="FileLength"><property name="max" value="450"/></module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="RedundantImport"/>
    <module name="OneTopLevelClass"/>
    <module name="OuterTypeFilename"/>
    <module name="NeedBraces"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="ModifierOrder"/>
    <module name="MultipleVariableDeclarations"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="StringLiteralEquality"/>
    <module name="UnusedLocalVariable"/>
    <module name="UpperEll"/>
    <module name="MethodLength"><property name="max" value="70"/></module>
    <module name="CyclomaticComplexity">
      <property name="max" value="15"/>
      <property name="switchBlockAsSingleDecisionPoint" value="true"/>
    </module>
    <module name="ConstantName"/>
    <module name="LocalVariableName"/>
    <module name="MemberName"/>
    <module name="MethodName"/>
    <module name="ParameterName"/>
    <module name="PackageName">
      <property name="format" value="^io\.voltlake(\.(?!util\b|common\b)[a-z][a-z0-9]*)+$"/>
    </module>
    <module name="TypeName">
      <property name="format" value="^[A-Z][A-Za-z0-9]*(?&lt;!Manager|Helper|Util|Utils)$"/>
    </module>
    <module name="TodoComment"><property name="format" value="TODO|FIXME"/></module>
    <module name="RegexpSinglelineJava">
      <property name="id" value="testsNeitherSleepNorSkip"/>
      <property name="format" value="\.sleep\(|@Disabled|Assumptions"/>
      <property name="ignoreComments" value="true"/>
      <property name="message" value="Tests wait with Awaitility, and never skip."/>
    </module>
  </module>
  <module name="SuppressionSingleFilter">
    <property name="id" value="testsNeitherSleepNorSkip"/>
    <property name="files" value="[\\/]src[\\/]main[\\/]"/>
  </module>
</module>
