<instance format="XCSP3" type="CSP">
  <variables>
    <var id="a"> 0..1 </var>
    <var id="b"> 0..1 </var>
    <var id="c"> 0..1 </var>
    <var id="d"> 0..1 </var>
    <var id="e"> 0..1 </var>
    <var id="f"> 0..1 </var>
  </variables>
  <constraints>
    <extension>
      <list> a b d e </list>
      <supports> (0,0,0,1)(0,0,1,0)(0,1,0,0)(0,1,1,0)(0,1,1,1)(1,0,1,1) </supports>
    </extension>
    <extension>
      <list> a b c d f </list>
      <supports> (0,0,0,1,1)(0,0,1,0,0)(0,0,1,0,1)(0,1,0,1,0)(0,1,1,1,0)(0,1,1,1,1)(1,0,0,0,0)(1,0,0,1,1)(1,0,1,0,1)(1,0,1,1,0)(1,1,0,1,0) </supports>
    </extension>
    <extension>
      <list> a b d e f </list>
      <supports> (0,0,0,0,0)(0,0,0,1,0)(0,0,0,1,1)(0,0,1,0,0)(0,1,0,0,1)(0,1,1,1,0)(0,1,1,1,1)(1,0,1,0,0)(1,0,1,1,1)(1,1,1,0,0) </supports>
    </extension>
  </constraints>
</instance>
