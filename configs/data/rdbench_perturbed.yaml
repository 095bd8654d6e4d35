# Ask RD-Bench on SciDiagram-Robust's ten perturbed views too, which adds CA, PRS and VDC.
views: 10
