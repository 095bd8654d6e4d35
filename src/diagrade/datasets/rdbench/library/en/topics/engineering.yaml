part machining:
  start: Job released
  flow:
    - /Load the drawing/
    - Material?:
        Steel: [Fit carbide tool, Turn on coolant]
        Brass: [Fit steel cutter]
        Nylon: [Lower spindle speed]
    - Clamp the blank
    - Mill the profile
    - Measured size?:
        In range: []
        Oversize: [Correct tool offset, ^Mill the profile]
        Undersize: [Tag as waste, (Part scrapped)]
    - Burrs left?:
        No: []
        Yes: [File the edges, Polish the face]
    - Crack test passed?:
        Yes: [/Print certificate/]
        No: [Log the defect, (Batch quarantined)]
    - Oil, wrap and box
  end: Part in stores
pump fault:
  start: Low flow alarm
  flow:
    - /Read the gauges/
    - Motor running?:
        Yes: []
        No:
          - Breaker tripped?:
              Yes: [Reset the breaker, ^Read the gauges]
              No: [Lock out supply, (Electrician called)]
    - Inspect the inlet
    - Strainer state?:
        Clear: []
        Clogged: [Close the valves, Flush out debris]
        Torn: [Fit new mesh]
    - Bleed trapped air
    - Vibration?:
        Slight: []
        Severe: [Pull the bearings, (Sent for overhaul)]
    - /Log the repair/
  end: Pump in service
concrete pour:
  start: Site cleared
  flow:
    - Build formwork
    - Tie the rebar
    - Inspector satisfied?:
        Yes: []
        No: [Mark the faults, Adjust spacers, ^Tie the rebar]
    - /Get the forecast/
    - Weather?:
        Mild: []
        Frost: [Heat the mix, Lay out blankets]
        Storm: [Cover the forms, (Pour abandoned)]
    - Pour, vibrate, level
    - Cure the slab
    - Cube strength?:
        "≥ 30 MPa": [Strip the forms]
        "< 30 MPa": [Drill core samples, (Slab condemned)]
    - Surface pitted?:
        No: []
        Yes: [Patch with mortar]
  end: Slab handed over
circuit board assembly:
  start: Bare board in
  flow:
    - Print solder paste
    - Paste smeared?:
        No: []
        Yes: [Wipe the board, Clean the stencil, ^Print solder paste]
    - Place components
    - Run reflow oven
    - Optical check?:
        Pass: []
        Bridge: [Wick off solder, Touch up joints]
        Burnt: [Salvage the chips, (Board recycled)]
    - /Flash firmware/
    - Powers up?:
        Yes: []
        No: [Probe the rails, (Held for debugging)]
    - Intended use?:
        Indoor: [Fit plastic case]
        Outdoor: [Spray a coating, Seal the housing]
  end: Board shipped
bridge inspection:
  held_out: true
  start: Survey due
  flow:
    - /Fetch past reports/
    - Access by?:
        Foot: [Close one lane]
        Boat: [Check the tide, Moor at the pier]
        Drone: [Get flight permit]
    - Photograph joints
    - Gaps in coverage?:
        No: []
        Yes: [Move viewpoint, ^Photograph joints]
    - Gauge crack widths
    - Corrosion?:
        Absent: []
        Light: [Blast off rust, "Prime, paint, seal"]
        Heavy: [Divert traffic, (Bridge closed)]
    - Carries design load?:
        Yes: [/Update the register/]
        No: [Put up signs, (Weight limit set)]
  end: Bridge certified
