<instance format="XCSP3" type="CSP">
  <variables>
    <var id="a"> 0..3 </var>
    <var id="b"> 0..1 </var>
    <var id="c"> 0..1 </var>
    <var id="d"> 0..3 </var>
    <var id="e"> 0..3 </var>
    <var id="f"> 0..1 </var>
    <var id="g"> 0..1 </var>
    <var id="h"> 0..3 </var>
  </variables>
  <constraints>
    <extension>
      <list> a b </list>
      <supports> (0,0)(1,1)(2,0)(3,1) </supports>
    </extension>
    <extension>
      <list> a c </list>
      <supports> (0,0)(1,0)(2,1)(3,1) </supports>
    </extension>
    <extension>
      <list> d b </list>
      <supports> (0,0)(1,1)(2,0)(3,1) </supports>
    </extension>
    <extension>
      <list> d c </list>
      <supports> (0,0)(1,0)(2,1)(3,1) </supports>
    </extension>
    <extension>
      <list> e f </list>
      <supports> (0,0)(1,1)(2,0)(3,1) </supports>
    </extension>
    <extension>
      <list> e g </list>
      <supports> (0,0)(1,0)(2,1)(3,1) </supports>
    </extension>
    <extension>
      <list> h f </list>
      <supports> (0,0)(1,1)(2,0)(3,1) </supports>
    </extension>
    <extension>
      <list> h g </list>
      <supports> (0,0)(1,0)(2,1)(3,1) </supports>
    </extension>
    <extension>
      <list> d e </list>
      <supports> (0,0)(0,3)(1,1)(1,2)(2,1)(2,2)(3,0)(3,3) </supports>
    </extension>
    <extension>
      <list> a h </list>
      <supports> (0,1)(0,2)(1,0)(1,3)(2,0)(2,3)(3,1)(3,2) </supports>
    </extension>
  </constraints>
</instance>
