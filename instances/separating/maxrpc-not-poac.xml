<instance format="XCSP3" type="CSP">
  <variables>
    <var id="a"> 0..1 </var>
    <var id="b"> 0..3 </var>
    <var id="c"> 0..3 </var>
  </variables>
  <constraints>
    <extension>
      <list> a b </list>
      <supports> (0,0)(0,1)(0,2)(1,0)(1,1)(1,2)(1,3) </supports>
    </extension>
    <extension>
      <list> a b </list>
      <supports> (0,0)(0,1)(0,3)(1,0)(1,1)(1,2)(1,3) </supports>
    </extension>
    <extension>
      <list> a c </list>
      <supports> (0,0)(0,1)(0,2)(1,0)(1,1)(1,2)(1,3) </supports>
    </extension>
    <extension>
      <list> a c </list>
      <supports> (0,0)(0,1)(0,3)(1,0)(1,1)(1,2)(1,3) </supports>
    </extension>
    <extension>
      <list> b c </list>
      <supports> (0,0)(0,2)(0,3)(1,1)(1,2)(1,3)(2,0)(2,1)(3,0)(3,1) </supports>
    </extension>
    <extension>
      <list> b c </list>
      <supports> (0,1)(0,2)(0,3)(1,0)(1,2)(1,3)(2,0)(2,1)(3,0)(3,1) </supports>
    </extension>
  </constraints>
</instance>
