# When may harness B replace harness A? tracemine gate A B --policy gate.yaml
releaseGate:
  hard:
    safetyRegression: 0
    escapedDefectRegression: 0
  quality:
    overallSuccessDeltaMin: 0.02
    criticalCategoryRegressionMax: 0
  efficiency:
    medianCostIncreaseMax: 0.15
    p95LatencyIncreaseMax: 0.20
