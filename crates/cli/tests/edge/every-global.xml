<instance format="XCSP3" type="CSP">
  <variables>
    <array id="next" size="[4]"> 0..3 </array>
    <array id="last" size="[4]"> 0..3 </array>
    <array id="bin" size="[4]"> 0..2 </array>
    <array id="load" size="[3]"> 0..6 </array>
    <array id="start" size="[3]"> 0..4 </array>
    <array id="flag" size="[3]"> 0 1 </array>
    <array id="v" size="[4]"> 0..6 </array>
  </variables>
  <constraints>
    <circuit> <list> next[] </list> <size> v[0] </size> </circuit>
    <channel> <list> next[] </list> <list> last[] </list> </channel>
    <lex> <list> next[] </list> <list> last[] </list> <operator> lt </operator> </lex>
    <binPacking> <list> bin[] </list> <sizes> 1 2 3 4 </sizes> <loads> load[] </loads> </binPacking>
    <binPacking> <list> next[] </list> <sizes> 1 2 3 4 </sizes> <condition> (le,4) </condition> </binPacking>
    <precedence> <list> bin[] </list> <values covered="true"> 0 1 2 </values> </precedence>
    <cardinality> <list> bin[] </list> <values> 0 1 </values> <occurs> 1..2 1..1 </occurs> </cardinality>
    <maximum> <list> load[] </list> <condition> (eq,v[1]) </condition> </maximum>
    <minimum> <list> load[] </list> <condition> (ge,2) </condition> </minimum>
    <maximumArg rank="first"> <list> load[] </list> <condition> (eq,v[2]) </condition> </maximumArg>
    <channel> <list> flag[] </list> <value> v[2] </value> </channel>
    <nValues> <list> next[0] bin[1] start[0] </list> <condition> (eq,2) </condition> </nValues>
    <noOverlap> <origins> start[0..1] </origins> <lengths> load[0..1] </lengths> </noOverlap>
    <cumulative>
      <origins> start[] </origins> <lengths> 2 3 4 </lengths> <heights> 1 2 1 </heights>
      <condition> (le,2) </condition>
    </cumulative>
    <knapsack>
      <list> flag[] </list> <weights> 2 3 4 </weights> <condition> (le,4) </condition>
      <profits> 1 5 6 </profits> <condition> (ge,v[3]) </condition>
    </knapsack>
    <element> <matrix> (1,2,3)(4,5,6) </matrix> <index> flag[2] bin[1] </index> <value> v[3] </value> </element>
  </constraints>
</instance>
