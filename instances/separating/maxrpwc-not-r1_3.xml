<instance format="XCSP3" type="CSP">
  <variables>
    <var id="a"> 0..3 </var>
    <var id="b"> 0..3 </var>
    <var id="c"> 0..3 </var>
    <var id="d"> 0..3 </var>
  </variables>
  <constraints>
    <extension>
      <list> b c d </list>
      <supports> (0,0,0)(0,0,2)(0,1,0)(0,2,2)(0,2,3)(0,3,2)(1,0,0)(1,0,1)(1,2,3)(1,3,3)(2,0,2)(2,1,2)(2,2,3)(2,3,0)(3,0,1)(3,1,1)(3,1,3)(3,3,0) </supports>
    </extension>
    <extension>
      <list> a b c </list>
      <supports> (0,0,0)(0,0,2)(0,2,0)(0,3,1)(1,1,2)(1,1,3)(1,2,2)(1,2,3)(2,0,1)(2,0,3)(2,3,1)(3,1,0)(3,3,1)(3,3,2) </supports>
    </extension>
    <extension>
      <list> b c </list>
      <supports> (0,2)(0,3)(1,0)(2,1)(2,2)(3,1)(3,3) </supports>
    </extension>
    <extension>
      <list> b c d </list>
      <supports> (0,0,0)(0,0,2)(0,1,1)(0,2,3)(0,3,0)(1,0,1)(1,0,3)(1,2,3)(1,3,3)(2,1,2)(2,2,2)(2,3,0)(2,3,2)(3,0,1)(3,1,0)(3,1,3)(3,2,1)(3,3,0)(3,3,1) </supports>
    </extension>
  </constraints>
</instance>
