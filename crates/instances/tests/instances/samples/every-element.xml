<instance format="XCSP3" type="CSP">
  <variables>
    <array id="x" size="[2][3]"> <domain for="x[0][]"> 0..2 </domain> <domain for="others"> -1 1 </domain> </array>
    <var id="s" type="symbolic"> red blue </var> <var id="t" as="s"/>
  </variables>
  <constraints>
    <group>
      <extension> <list> %1 %... </list> <conflicts id="c"> (0,*)(1,-1) </conflicts> </extension>
      <args> 7 x[][0] </args>
    </group>
    <block> <extension> <list> x[0][1] </list> <supports> 0 1..5 </supports> </extension> </block>
    <slide circular="true"> <list offset="2"> x[0][] </list> <intension> notin(div(%0,%1),set(4,5)) </intension> </slide>
    <allDifferent> <matrix> x[][1..2] </matrix> <except> 1 </except> </allDifferent>
    <allDifferent> <list> x[0][] </list> <list> x[1][] </list> </allDifferent>
    <allEqual> s t </allEqual>
    <sum> <list> x[1][] </list> <coeffs> 2x2 3 </coeffs> <condition> (in,-9..9) </condition> </sum>
    <count> <list> s t </list> <values> red </values> <condition> (in,{0,2}) </condition> </count>
    <element> <matrix> (1,2)(0,1) </matrix> <index> x[0][0..1] </index> <value> x[0][2] </value> </element>
    <ordered> <list> x[][2] </list> <lengths> 1 </lengths> <operator> ge </operator> </ordered>
    <clause> x[0][0] not(x[0][1]) </clause>
    <instantiation> <list> s t </list> <values> red * </values> </instantiation>
    <regular> <list> s </list> <transitions> (a,red,b) </transitions> <start> a </start> <final> b </final> </regular>
    <mdd> <list> x[1][0..1] </list> <transitions> (r,1,n)(n,1,t) </transitions> </mdd>
  </constraints>
</instance>
