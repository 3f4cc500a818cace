<instance>
  <presentation format="XCSP 2.1"/>
  <domains> <domain name="D">1..3</domain> </domains>
  <variables> <variable name="A" domain="D"/> <variable name="B" domain="D"/> </variables>
  <relations> <relation name="R" arity="2" semantics="supports">1 2|2 3</relation> </relations>
  <predicates>
    <predicate name="P">
      <parameters>int X int Y</parameters>
      <expression> <functional>lt(abs(X),Y)</functional> </expression>
    </predicate>
  </predicates>
  <constraints>
    <constraint name="C0" scope="A B" reference="R"/>
    <constraint name="C1" scope="A" reference="P"> <parameters>A 3</parameters> </constraint>
    <constraint name="C2" scope="A B" reference="global:allDifferent"/>
  </constraints>
</instance>
