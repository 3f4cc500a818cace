<instance format="XCSP3" type="CSP">
  <!-- There is no solution, and each level takes its own amount of search to find that out. -->
  <variables>
    <var id="a"> 1..3 </var>
    <var id="b"> 1..3 </var>
    <var id="c"> 1..3 </var>
    <var id="d"> 1..3 </var>
  </variables>
  <constraints>
    <intension> ne(a,b) </intension>
    <intension> ne(a,c) </intension>
    <intension> ne(a,d) </intension>
    <intension> ne(b,c) </intension>
    <intension> ne(b,d) </intension>
    <intension> ne(c,d) </intension>
  </constraints>
</instance>
