<instance format="XCSP3" type="CSP">
  <variables>
    <var id="a"> 0..2 </var>
    <var id="b"> 0..2 </var>
    <var id="c"> 0..2 </var>
  </variables>
  <constraints>
    <extension>
      <list> a b c </list>
      <supports>  </supports>
    </extension>
  </constraints>
</instance>
