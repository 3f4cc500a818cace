<instance format="XCSP3" type="CSP">
  <!-- A map to colour. Each pair of borders allows every value; the three of the triangle do not. -->
  <variables>
    <var id="North" type="symbolic"> red blue </var>
    <var id="East" type="symbolic"> red blue </var>
    <var id="West" type="symbolic"> red blue green </var>
    <var id="South" type="symbolic"> blue green </var>
  </variables>
  <constraints>
    <intension id="North_East"> ne(North,East) </intension>
    <intension id="North_West"> ne(North,West) </intension>
    <intension id="East_West"> ne(East,West) </intension>
    <intension id="West_South"> ne(West,South) </intension>
  </constraints>
</instance>
