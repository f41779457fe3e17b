from experiments.workspace import workspace as workspace
