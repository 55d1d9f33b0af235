"""What only the paper needs: the plan of jobs, analyses, figures and the manuscript."""
