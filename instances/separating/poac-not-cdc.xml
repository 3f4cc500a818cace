<instance format="XCSP3" type="CSP">
  <variables>
    <var id="a"> 0..2 </var>
    <var id="b"> 0..2 </var>
    <var id="c"> 0..2 </var>
    <var id="d"> 0..2 </var>
    <var id="e"> 0..2 </var>
  </variables>
  <constraints>
    <extension>
      <list> c d e </list>
      <supports> (0,0,2)(0,1,1)(0,2,0)(1,1,1)(2,0,0)(2,0,1)(2,2,2) </supports>
    </extension>
    <extension>
      <list> a b d </list>
      <supports> (0,1,0)(0,1,2)(1,0,0)(1,2,1)(2,0,1)(2,2,0) </supports>
    </extension>
    <extension>
      <list> b d e </list>
      <supports> (0,0,0)(0,0,1)(0,0,2)(0,1,2)(1,0,1)(1,2,0)(1,2,2)(2,1,1) </supports>
    </extension>
  </constraints>
</instance>
