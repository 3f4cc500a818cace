<instance format="XCSP3" type="CSP">
  <!-- The three-table example of Woodward and Choueiry. It has two solutions.
       Their variable E is e here, since E is a keyword of XCSP3. -->
  <variables>
    <var id="A"> 0 1 </var>
    <var id="B"> 0 1 </var>
    <var id="C"> 0 1 </var>
    <var id="D"> 0 1 </var>
    <var id="e"> 0 1 </var>
    <var id="F"> 0 1 </var>
    <var id="G"> 0 1 </var>
  </variables>
  <constraints>
    <extension id="ABCD">
      <list> A B C D </list>
      <supports> (0,0,0,1)(1,0,1,1)(0,1,1,0)(1,1,1,0) </supports>
    </extension>
    <extension id="BCEF">
      <list> B C e F </list>
      <supports> (0,0,1,1)(0,1,0,0)(1,1,1,0)(0,0,0,1) </supports>
    </extension>
    <extension id="ADEFG">
      <list> A D e F G </list>
      <supports> (0,1,1,1,1)(0,0,1,0,1)(1,1,0,1,1)(1,0,1,1,1) </supports>
    </extension>
  </constraints>
</instance>
